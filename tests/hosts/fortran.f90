! A gfortran caller, which passes the lengths of its strings after the other arguments.
program caller
    implicit none
    double precision :: a(6, 6), b(6, 4), c(6, 4)
    integer :: i

    a = 1d0 / 3
    b = 1d0 / 7
    do i = 1, 5
        call dgemm('No transpose', 'no', 6, 4, 6, 1d0, a, 6, b, 6, 0d0, c, 6) ! site: dgemm
    end do
    call dtrsm('Left', 'Upper', 'Transpose', 'Non-unit', 6, 4, 1d0, a, 6, c, 6)
    print '(z16)', c(6, 4)
    ! This reports any floating-point flag that is set.
    stop
end program caller
